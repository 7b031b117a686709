"""PDFs, pictures and clips. They show a scan only through its mask, so that no burned-in name leaves with them."""
