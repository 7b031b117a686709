"""What is printed on a screen: the axes, the scanner's results and the name of the vessel."""
