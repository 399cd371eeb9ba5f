"""Drawing on a pygame Surface by blits, for where no code can be generated."""
