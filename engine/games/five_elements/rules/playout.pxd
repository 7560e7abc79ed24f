from turnwire.engine.games.five_elements.rules.board cimport LevelBoard, Moves
from turnwire.engine.support.signal cimport Signal
