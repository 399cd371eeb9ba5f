"""What one particle is and does: all that is traced. It knows of no emitter or world."""

from motes._lazy import on_first_use

__all__, __getattr__ = on_first_use(
    __name__,
    {
        "_behavior": "Behavior Collider fields_of",
        "_behavior_list": "BehaviorList",
        "_calls": "Call calls_in oldest_first",
        "_columns": "BASICS CHANNELS OPTIONAL WORKING Columns drop_unsound former_labels",
        "_contact": "REPORT Contact note_contact report_contact reported_fields strike touch",
        "_emitter_path": "EmitterPath",
        "_events": "CALL CONTACT DEATH REMAINS REQUEST by_name",
        "_field": "Field",
        "_kernels": "Kept KernelCache KernelSet Task columns_of",
        "_kinds": """
            EMITTER_NAMES Particle StandardParticle curved_names default_angle follow_normal
            launches_by_angle launches_by_speed start_of
        """,
        "_lingering": "remains_layout",
        "_looks": "Erosion Flipbook Glow Ribbon Trail as_image sprite_of",
        "_mote": "Mote state_of without_fields",
        "_named_grids": "MOST_NAMED_GRIDS first_grid_table",
        "_nearest": "nearest",
        "_neighbors": "VARYING_RADIUS",
        "_other": "Neighbor",
        "_passes": "PassOptions PassPlan PassTask plan_for step_pass",
        "_record": """
            FIRST_PARAM_TABLE LOOKOUT_TABLE RECORD_FIELDS STARTS_TABLE Record array_writer signal
        """,
        "_reports": "Events Reports events_of reports_of",
        "_requests": "AIM FIRST_FORM_CHANNEL OWN_EMITTER Passed RequestForm",
        "_settings": """
            MAX_COUNT MAX_SECONDS OWN_PARAMS Burst Settings acting_behaviors look_of targets_in
        """,
        "_sights": "Column Query Reference value_of",
        "_starts": """
            AT_ONCE FROM_PARENTS FROM_PARENTS_WITH_VALUES STEADY TIMED TINT WITH_VALUES BirthMode
            with_directory
        """,
    },
)
