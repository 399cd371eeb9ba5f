"""Declared parameters, and how their values reach a kernel. Import their names from `motes`."""

from motes._lazy import on_first_use

__all__, __getattr__ = on_first_use(
    __name__,
    {
        "_access": """
            SavedValues add_watcher assign clone drop_writers holders_of life_curves load_values
            packed packed_part params_of save_values values_of walk word_offsets writers_of
        """,
        "_built_in": "BUILT_IN_GROUPS built_in typed_keywords",
        "_curves": "EASES MAX_STOPS Curve Gradient curve_options even_times",
        "_cycles": "PerCycle",
        "_declared": "PLAYED_AT TOGETHER Declared adjust arguments_of changed_values derived",
        "_domain": """
            LARGEST Domain Value as_point changes describe finite operands_of point_numbers
            values_within
        """,
        "_draws": "MAX_OPTIONS Choice Normal Range",
        "_fingerprint": "fingerprint",
        "_links": "Link Linkable Peer family youngest_first",
        "_mixes": "Mix Product Sum",
        "_objects": "OwnedTable held_object holder_of holds_objects owners_in peers_in",
        "_packing": "Form Packed Reading derive_key evaluate pack",
        "_param": """
            Affects ColorValue NumberValue Param VectorValue check_value labels refined traits_of
            with_traits
        """,
        "_placeholders": "is_drawn_once placeholder",
        "_plain_data": "MAX_DEPTH TOO_DEEP Place PlacedError read_quantity write_quantity",
        "_record": "Address Frozen Ref construct freeze mapped replaced thaw",
        "_table": "Table table_from table_origins table_over",
        "_writers": "WORDS Sink Writer",
    },
)
