"""The files of Particle Designer, as Starling and Cocos2d run them."""
