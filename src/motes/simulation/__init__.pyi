# Written by tools/make_stubs.py: edit what it reads, and run it again.

from motes.simulation._access import companions_of as companions_of
from motes.simulation._access import hold as hold
from motes.simulation._access import label_of as label_of
from motes.simulation._access import loaded_from as loaded_from
from motes.simulation._access import placement_of as placement_of
from motes.simulation._access import points_up as points_up
from motes.simulation._access import set_ended as set_ended
from motes.simulation._access import set_followed as set_followed
from motes.simulation._access import set_loaded_from as set_loaded_from
from motes.simulation._access import settings_of as settings_of
from motes.simulation._access import stretch_lines as stretch_lines
from motes.simulation._companions import Accompanied as Accompanied
from motes.simulation._companions import Companion as Companion
from motes.simulation._companions import CompanionState as CompanionState
from motes.simulation._companions import Lines as Lines
from motes.simulation._effect import Effect as Effect
from motes.simulation._effect import named as named
from motes.simulation._emitter import Emitter as Emitter
from motes.simulation._emitter import has_finished as has_finished
from motes.simulation._following import Followed as Followed
from motes.simulation._grids_state import GridsState as GridsState
from motes.simulation._live import LiveEmitter as LiveEmitter
from motes.simulation._live_state import Identity as Identity
from motes.simulation._live_state import LiveState as LiveState
from motes.simulation._live_state import Progress as Progress
from motes.simulation._origins import module_file as module_file
from motes.simulation._origins import origins_of as origins_of
from motes.simulation._playback import Playback as Playback
from motes.simulation._playback import PlaybackState as PlaybackState
from motes.simulation._playback import finish_callback_of as finish_callback_of
from motes.simulation._playback import play_in_place_of as play_in_place_of
from motes.simulation._playback import was_stopped as was_stopped
from motes.simulation._registry import RegistryState as RegistryState
from motes.simulation._rehearsal import rehearse as rehearse
from motes.simulation._scenes import as_layers as as_layers
from motes.simulation._schedule import ScheduleState as ScheduleState
from motes.simulation._simulation import Simulation as Simulation
from motes.simulation._snapshot import SimulationState as SimulationState
from motes.simulation._snapshot import Snapshot as Snapshot
from motes.simulation._snapshot import state_in as state_in
from motes.simulation._sub_emitters import KinshipState as KinshipState

__all__: list[str]
