"""What ships and never changes at run time: deck files and art."""
