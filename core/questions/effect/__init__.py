"""What would changing one lever do?"""
