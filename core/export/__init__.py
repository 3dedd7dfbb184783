"""What a visitor takes away: project file, report, workbook and script."""
