"""What would a change do, by the paths of the graph?"""
