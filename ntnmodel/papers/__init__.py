"""The methods of Klein, Ponzetto and Glavaš (2017) and of Batita, Ayadi and Zrigui (2019)."""
