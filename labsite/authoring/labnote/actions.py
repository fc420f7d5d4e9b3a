"""The actions on a labbook, for the command line and for agents alike."""

from dataclasses import dataclass, field

from labsite.authoring.labnote import locking, signals
from labsite.authoring.labnote.locking import NewCard
from labsite.authoring.labnote.parking import park_card
from labsite.authoring.labnote.synthesis import synthesize
from labsite.authoring.labnote.verifying import verify
from labsite.authoring.labnote.workbench import Workbench
from labsite.errors import LabsiteError
from labsite.model.labnote.bars import target_bar
from labsite.model.labnote.labbook import CONFIG_FILE
from labsite.model.records import JsonObject


@dataclass(frozen=True, slots=True)
class Request:
    card: NewCard = field(default_factory=NewCard)
    entry: str = ""
    thread: str = ""
    target: JsonObject = field(default_factory=dict)
    reason: str = ""
    auto_mark: bool = True


def act(bench: Workbench, action: str, request: Request) -> JsonObject:
    """With no action: init if needed, else append, verify and synthesize."""
    card, is_started = request.card, (bench.path / CONFIG_FILE).is_file()
    if action in ("status", "research"):
        return signals.status(bench) if action == "status" else signals.research(bench)
    if action == "init" or not (action or is_started):
        return start(bench, request)
    if action in ("", "append"):
        if not is_started:
            start(bench, request)
        added = locking.append(bench, card)
        if request.target and request.target != bench.read().target:
            added["warnings"].append("the target was set by init, and stays. Give a card a --bar.")
        if action:
            return added
        report = verify(bench, added["entry_id"], auto_mark=request.auto_mark)
        return {"append": added, "verify": report, "synthesize": synthesize(bench)}
    bench.require_labbook()
    if action == "verify":
        return verify(bench, request.entry, auto_mark=request.auto_mark)
    if action == "park":
        return park_card(bench, request.entry, request.reason or card.lesson)
    if action == "synthesize":
        return synthesize(bench, card.hypothesis)
    raise LabsiteError(f'there is no action "{action}".')


def start(bench: Workbench, request: Request) -> JsonObject:
    target = request.target
    if "threshold" in target and target_bar(target) is None:
        raise LabsiteError('the target\'s "threshold" must be a number, such as 0.92.')
    return locking.init(bench, request.card.hypothesis, request.card.bars, target, request.thread)
