"""A party on the full screen: the room between games, the podium, and the big screen."""
