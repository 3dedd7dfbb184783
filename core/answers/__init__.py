"""From a project to an `Answer`: the one path that the pages, the report and the workbook share."""
