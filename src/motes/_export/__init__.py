"""Effects as animations, videos, stills and sprite sheets."""

from motes._export._export import export
from motes._export._formats import FORMATS, MAX_SIDE, as_size, check_time, choose_format
from motes._export._frames import Frame, Frames
from motes._export._framing import NIGHT, frame_effect, frame_survey, survey_effect
from motes._export._pictures import GUTTER, sheet_layout
from motes._export._plan import Crop, ExportFraming, ExportPlan, as_background, plan_export
from motes._export._run import STEP, Run
from motes._export._timing import timing_of

__all__ = [
    "FORMATS",
    "GUTTER",
    "MAX_SIDE",
    "NIGHT",
    "STEP",
    "Crop",
    "ExportFraming",
    "ExportPlan",
    "Frame",
    "Frames",
    "Run",
    "as_background",
    "as_size",
    "check_time",
    "choose_format",
    "export",
    "frame_effect",
    "frame_survey",
    "plan_export",
    "sheet_layout",
    "survey_effect",
    "timing_of",
]
