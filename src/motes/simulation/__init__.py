"""Behaviours, emitters, effects and the stepping of a world. Import their names from `motes`."""

from motes._lazy import on_first_use

__all__, __getattr__ = on_first_use(
    __name__,
    {
        "_access": """
            companions_of hold label_of loaded_from placement_of points_up set_ended set_followed
            set_loaded_from settings_of stretch_lines
        """,
        "_companions": "Accompanied Companion CompanionState Lines",
        "_effect": "Effect named",
        "_emitter": "Emitter has_finished",
        "_following": "Followed",
        "_grids_state": "GridsState",
        "_live": "LiveEmitter",
        "_live_state": "Identity LiveState Progress",
        "_origins": "module_file origins_of",
        "_playback": "Playback PlaybackState finish_callback_of play_in_place_of was_stopped",
        "_registry": "RegistryState",
        "_rehearsal": "rehearse",
        "_scenes": "as_layers",
        "_schedule": "ScheduleState",
        "_simulation": "Simulation",
        "_snapshot": "SimulationState Snapshot state_in",
        "_sub_emitters": "KinshipState",
    },
)
