"""What a call does, as plain data: derived for this file's functions, listed for others."""
