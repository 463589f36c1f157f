"""The reference implementation of LAYLA and SOCCER (Rovatsos and Lind, 1999 and 2000)."""
