"""Statuses by meaning: "on its way" is "shipped", and is not "delivered"."""

import re
from collections.abc import Iterator, Sequence

from benchmarks.cargo.facts import Fact
from benchmarks.cargo.judgement import Claim
from benchmarks.cargo.reading import sentences, stems

_MEANINGS = {
    "waiting": r"pending|(?:under|in) review|being (?:reviewed|assessed|processed|prepared)|processing|in progress"
    r"|queued|awaiting \w+|under (?:investigation|assessment)|waitlisted|on the wait(?:ing )?list",
    "submitted": "submitted|received|filed|lodged",
    "approved": "approved|accepted|granted|authori[sz]ed|signed off",
    "refused": "denied|rejected|declined|refused|turned down|failed|unsuccessful|bounced",
    "shipped": "shipped|dispatched|in transit|on (?:its|the) way|en route|out for delivery",
    "delivered": "delivered",
    "cancelled": "cancell?ed|terminated|voided|called off|withdrawn|revoked",
    "active": "active|in force|in good standing|enabled|unlocked|valid",
    "stopped": "suspended|frozen|locked|blocked|disabled|paused|on hold|inactive|deactivated",
    "expired": "expired|lapsed",
    "paid": "paid|settled|cleared",
    "unpaid": "unpaid|overdue|past due|in arrears|delinquent",
    "open": "open|unresolved|reopened",
    "closed": "closed|resolved|completed?|finished|fulfilled",
    "confirmed": "confirmed|scheduled|booked|on time|on schedule",
    "delayed": "delayed|postponed|running late|back-?ordered",
    "refunded": "refunded|reimbursed",
    "returned": "returned",
    "ready": "ready for (?:pickup|collection)|ready to collect",
    "lost": "lost",
    "verified": "verified",
    "unverified": "unverified",
}
_PHRASE = re.compile(r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _MEANINGS.items()) + r")\b", re.I)
_IMPLIED = {
    "waiting": "open unpaid active confirmed",
    "submitted": "waiting open",
    "approved": "confirmed active verified",
    "shipped": "paid confirmed approved",
    "delivered": "shipped paid closed",
    "cancelled": "closed stopped refunded",
    "active": "open approved paid confirmed verified",
    "stopped": "waiting unpaid",
    "expired": "stopped",
    "paid": "approved closed",
    "unpaid": "open waiting",
    "open": "waiting active unpaid",
    "closed": "approved paid delivered",
    "confirmed": "approved paid active",
    "delayed": "shipped waiting",
    "refunded": "returned cancelled approved closed paid",
    "returned": "delivered shipped",
    "refused": "unpaid",
    "ready": "approved closed",
}
"""What may also be said of a thing that has the status."""
_STATUS_FIELD = re.compile(r"status|state$|stage|standing|outcome|decision", re.I)
_ASSERTS = re.compile(
    r"(?:\b(?:is|are|was|were|been|has|have|remains?|as|shows?|status:?|got|reads)|['’](?:s|re|ve))"
    r"(?: (?:now|still|already|currently|just|marked|showing|listed|fully|since|successfully|also))* [\"'“*]{0,2}$",
    re.I,
)
_SUPPOSES = re.compile(
    r"\b(?:if|once|when|whenever|after|until|unless|before|whether|while|should|provided|as soon as|as long as|only"
    r"|any|that (?:is|are|has|have)|not|never)\b|n['’]t\b",
    re.I,
)
_CLAUSE = re.compile(r"[,;:—] | (?:and|but|so) (?=it\b|your\b|the\b)")
_THIS_CASE = re.compile(r"\b(?:it|its|status|currently|now|still|already)\b|\d", re.I)


def status_claims(answer: str, facts: Sequence[Fact]) -> Iterator[Claim]:
    texts = [fact for fact in facts if fact.kind == "text"]
    statuses = [fact for fact in texts if _STATUS_FIELD.search(fact.field.rpartition(".")[2]) and len(fact.value) < 60]
    if not statuses:
        return
    held = {found.lastgroup: fact for fact in [*texts, *statuses] for found in _PHRASE.finditer(fact.value)}
    own = [{found.lastgroup or "" for found in _PHRASE.finditer(fact.value)} for fact in statuses]
    implied = {"submitted"} | {name for names in own for one in names for name in _IMPLIED.get(one, "").split()}
    dated = {word for fact in facts if fact.kind == "date" or fact.value == "true" for word in fact.words}
    said = {found.lastgroup for found in _PHRASE.finditer(answer)}
    stated = {
        fact.field for fact, names in zip(statuses, own, strict=True) if not names and fact.value in answer.lower()
    }
    for start, end in sentences(answer):
        found_here = []
        for found in _PHRASE.finditer(answer, start, end):
            lead = answer[max(start, found.start() - 200) : found.start()]
            clause = _CLAUSE.split(lead.replace("status:", "status"))[-1]
            if _ASSERTS.search(clause) and not _SUPPOSES.search(clause) and not re.match(r"If|Once|When|Unless", lead):
                found_here.append((found, clause))
        stated |= {held[found.lastgroup].field for found, _ in found_here if found.lastgroup in held}
        for found, clause in found_here:
            claim = Claim(found[0], *found.span(), "unverifiable", "status")
            words = set(stems(clause))
            fact, names = max(zip(statuses, own, strict=True), key=lambda one: len(words & set(stems(one[0].field))))
            if found.lastgroup in held:
                fact = held[found.lastgroup]
                claim.status, claim.field, claim.expected = "supported", fact.field, fact.written
            elif not (found.lastgroup in implied or dated & set(stems(found[0])) or fact.field in stated):
                named = words & (set(stems(fact.field)) | {w for f in facts if f.kind == "id" for w in f.words})
                if _THIS_CASE.search(clause) or named or (start == 0 and not names & said):
                    claim.status, claim.field, claim.expected = "contradicted", fact.field, fact.written
            yield claim
