"""Results as HTML. Built as strings, since thirty rows of template cost more than the search."""

from html import escape as attribute

from django.utils.safestring import SafeString, mark_safe

from benchmarks.display.markup import escape
from benchmarks.search.finding import Hit, link
from benchmarks.search.matching import Snippet
from harnesslab.templatetags.ui import badge


def marked(snippet: Snippet) -> str:
    return "".join(f"<mark>{escape(text)}</mark>" if match else escape(text) for text, match in snippet.runs)


def hit_list(hits: list[Hit], name_runs: bool) -> SafeString:
    return mark_safe("".join(_hit(hit, name_runs) for hit in hits))


def _hit(hit: Hit, name_run: bool) -> str:
    entry, page = hit.entry, hit.entry.get_absolute_url()
    facts = [hit.run_name if name_run else "", f"trial {entry.trial}" if entry.trial else "", hit.title]
    lines = "".join(
        f'<a class="snippet" href="{attribute(link(page, snippet))}">'
        f"<b>{escape(snippet.place)}</b><span>{marked(snippet)}</span></a>"
        for snippet in hit.snippets
    )
    return (
        f'<li><header><a class="mono" href="{page}">{escape(entry.case)}</a>'
        f'<span class="muted">{escape(" · ".join(filter(None, facts)))}</span>{badge(hit.verdict)}</header>{lines}</li>'
    )
