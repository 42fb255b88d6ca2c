"""Hide a payload in the choice of words, and read it back. `schemes` lists the ways of doing so."""
