"""What people have said about a scan, and the LabelMe files that hold it."""
