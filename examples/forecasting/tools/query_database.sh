# Stands in for the sales database. A real tool would read its arguments from standard input.
printf '1140, 1170 and 1200 units'
