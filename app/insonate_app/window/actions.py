"""The one table of commands, from which the menus, the shortcuts and the help sheet are all made."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from functools import partial
from typing import TYPE_CHECKING

from insonate_app.window.canvas import Tool
from insonate_core.terms import Clarity, Exam, Plane, Quality

if TYPE_CHECKING:
    from insonate_app.window.main import MainWindow


class Needs(Flag):
    NOTHING = 0
    SCAN = auto()
    CLIP = auto()
    DOPPLER = auto()
    BRAIN = auto()
    ANNOTATING = auto()
    LIVE = auto()


@dataclass(frozen=True)
class Command:
    text: str
    keys: str
    """Alternatives are separated by spaces."""
    run: Callable[..., object]
    needs: Needs = Needs.SCAN
    icon: str = ""
    toggles: bool = False


type Menus = dict[str, list[Command | None]]
"""None is a separator."""


def commands(window: MainWindow) -> Menus:
    session, annotator, canvas, worklist, edits = (
        window.session,
        window.annotator,
        window.canvas,
        window.worklist,
        window.edits,
    )
    always, clip, doppler, brain = Needs.NOTHING, Needs.CLIP, Needs.DOPPLER, Needs.BRAIN
    drafting, marking = doppler | Needs.ANNOTATING, brain | Needs.ANNOTATING

    def tool(text: str, keys: str, which: Tool, icon: str, needs: Needs = doppler) -> Command:
        return Command(text, keys, partial(canvas.use, which), needs, icon)

    nudges = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
    return {
        "&File": [
            Command("Open scans…", "Ctrl+O", window.choose_files, always),
            Command("Open a folder…", "Ctrl+Shift+O", window.choose_folder, always),
            Command("Open the samples", "", window.open_samples, always),
            None,
            Command("Live, from a video grabber…", "Ctrl+L", window.modes.choose_grabber, always),
            Command("Live, from a recording…", "", window.modes.choose_recording, always),
            Command("Keep the best recent frame", "K", lambda: window.modes.live.keep(clip=False), Needs.LIVE),
            Command("Keep the last seconds", "Shift+K", lambda: window.modes.live.keep(clip=True), Needs.LIVE),
            None,
            Command("Save now", "Ctrl+S", edits.save),
            Command("Save this frame as a picture…", "Ctrl+E", edits.save_frame),
            Command("Save a one-page report…", "Ctrl+P", partial(window.exports.save, ".pdf")),
            Command("Save an annotated picture…", "", partial(window.exports.save, ".png")),
            Command("Save a DICOM structured report…", "", partial(window.exports.save, ".dcm"), doppler),
            Command("Save the clip with its overlays…", "", partial(window.exports.save, ".mp4"), clip),
            Command("Audit a folder…", "", window.exports.audit, always),
            None,
            Command("Previous scan", "A", partial(worklist.step, -1)),
            Command("Next scan", "D", partial(worklist.step, 1)),
            Command("Next that needs a look", "N", edits.next_to_look_at),
            Command("Mark done, and go on", "Ctrl+Return Ctrl+Enter", edits.finish, icon="mdi6.check-all"),
            Command("Mark not done", "", edits.reopen),
            None,
            Command("Quit", "Ctrl+Q", window.close, always),
        ],
        "&Edit": [
            Command("Undo", "Ctrl+Z", session.history.undo),
            Command("Redo", "Ctrl+Shift+Z Ctrl+Y", session.history.redo),
            Command("Cancel", "Esc", window.cancel),
            Command("Delete or dismiss", "Del Backspace", annotator.remove),
            None,
            tool("Gate", "G", Tool.GATE, "mdi6.target"),
            tool("Vessel direction", "L", Tool.VESSEL, "mdi6.arrow-top-right-bottom-left"),
            tool("Beam", "B", Tool.BEAM, "mdi6.ray-start-arrow"),
            tool("Baseline", "Z", Tool.BASELINE, "mdi6.format-vertical-align-center"),
            tool("Axis end", "T", Tool.AXIS_END, "mdi6.format-vertical-align-top"),
            Command("Turn the arrow anticlockwise", "[ ,", partial(annotator.turn, -2), doppler),
            Command("Turn the arrow clockwise", "] .", partial(annotator.turn, 2), doppler),
            *(
                Command(f"Nudge {way.lower()}", f"Shift+{way}", partial(annotator.nudge, *by), doppler)
                for way, by in nudges.items()
            ),
            None,
            tool("Add a waveform", "W", Tool.WAVEFORM, ""),
            *(
                Command(f"Grade the waveform {c}", f"Ctrl+{n}", partial(annotator.grade, c), doppler)
                for n, c in enumerate(Clarity, 1)
            ),
            Command("Count the waveform, or leave it out", "M", annotator.toggle_averaged, doppler),
            tool("Set the velocity scale", "V", Tool.VELOCITY, ""),
            tool("Set the time scale", "Shift+V", Tool.TIME, ""),
            None,
            Command("Overrule end-diastolic flow…", "", edits.overrule_flow, doppler),
            Command("Name the vessel…", "", edits.name_vessel, doppler),
            Command("Clear this frame's corrections", "", edits.clear, doppler),
        ],
        "&Label": [
            Command("Accept the draft", "Return Enter", annotator.accept, drafting),
            Command("Accept all drafts", "Shift+Return Shift+Enter", partial(annotator.accept, every=True), drafting),
            Command("Reject as no free-loop artery", "X", annotator.reject, drafting),
            tool("Box", "R", Tool.BOX, "mdi6.vector-square", drafting),
            None,
            *(
                Command(f"Mark frames {q.name.lower()}", key, partial(annotator.mark, q), marking)
                for q, key in zip(Quality, "SUQ", strict=True)
            ),
            *(
                Command(f"Mark frames {p}", str(n), partial(annotator.mark, Quality.QUALIFIED, p), marking)
                for n, p in enumerate(Plane, 1)
            ),
            Command("Rate the clip as a pass", "P", partial(annotator.rate, True), brain),
            Command("Rate the clip as scan again", "F", partial(annotator.rate, False), brain),
            Command("Clear the rating", "", partial(annotator.rate, None), brain),
            None,
            Command(
                "Label blind", "Shift+H", lambda blind: annotator.set_mode(blind=blind), Needs.ANNOTATING, toggles=True
            ),
        ],
        "&View": [
            Command("Review", "F2", partial(window.set_annotating, False), always),
            Command("Annotate", "F3", partial(window.set_annotating, True), always),
            Command("Teach", "F4", window.modes.show_teach, always),
            Command("Present", "F5", window.modes.present, always),
            None,
            Command("Fit", "Ctrl+F", canvas.fit, icon="mdi6.fit-to-screen-outline"),
            Command("Zoom to the colour box", "C", canvas.zoom_to_colour, doppler, "mdi6.magnify-scan"),
            Command("Zoom in", "+ = Ctrl++", partial(canvas.zoom, 1.3)),
            Command("Zoom out", "- Ctrl+-", partial(canvas.zoom, 1 / 1.3)),
            Command("Hide overlays", "H", canvas.hide_overlays, icon="mdi6.eye-off-outline", toggles=True),
            None,
            Command("Play or pause", "Space", window.player.toggle, clip),
            Command("Previous frame", "Left", partial(window.step_frame, -1), clip),
            Command("Next frame", "Right", partial(window.step_frame, 1), clip),
            Command("Best frame", "Home", window.go_to_best, clip),
            *(
                Command(f"Best {p} frame", f"Alt+{n}", partial(window.panel.go_to, p), brain)
                for n, p in enumerate(Plane, 1)
            ),
        ],
        "&Model": [
            Command("Assess this scan as Doppler", "", partial(edits.assess_as, Exam.DOPPLER), brain),
            Command("Assess this scan as brain", "", partial(edits.assess_as, Exam.BRAIN), doppler),
            None,
            Command("Train…", "", window.models.train, always),
            Command("Add a model…", "", window.models.add, always),
        ],
        "&Help": [Command("Keys", "F1", window.show_keys, always), Command("About Insonate", "", window.about, always)],
    }
