from tests.perf.products.harness_lab import HarnessLab
from tests.perf.products.label_studio import LabelStudio
from tests.perf.products.potato import Potato

PRODUCTS = {"harnesslab": HarnessLab, "potato": Potato, "label-studio": LabelStudio}
