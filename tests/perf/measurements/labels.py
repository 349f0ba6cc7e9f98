from itertools import cycle, islice


def labels_to_give(count):
    return list(islice(cycle(["pass", "fail", "unsure"]), count))


def check_stored(product, annotator, given):
    """Each label must be stored once, on the case that was due, and no other."""
    expected = sorted(zip(product.run.cases, given, strict=False))
    stored = sorted(map(tuple, product.stored_labels(annotator)))
    if stored != expected:
        raise AssertionError(f"{product.name} was given {expected} and stored {stored}")
