# Written by tools/make_stubs.py: edit what it reads, and run it again.

from motes.outside._call_sites import CallSites as CallSites
from motes.outside._call_sites import SiteOwner as SiteOwner
from motes.outside._code import names_in as names_in
from motes.outside._follower import real_object as real_object
from motes.outside._frames import MIXED_FRAMES as MIXED_FRAMES
from motes.outside._loop_classes import note_definition as note_definition
from motes.outside._loop_classes import note_use as note_use
from motes.outside._state import Feed as Feed
from motes.outside._state import OutsideState as OutsideState

__all__: list[str]
