"""Scout, which plans hopefully on a learned map and re-checks it."""
