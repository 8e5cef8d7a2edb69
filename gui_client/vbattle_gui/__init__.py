"""The viewer's web server. The sources of the page that it serves are in gui_client/web/."""
