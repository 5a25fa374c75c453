"""Where two tables disagree, and where a folder of .m files disagrees with the port."""
