RUN := scripts/run

.PHONY: demo test test-nav2 test-platforms lint bench

demo:
	@$(RUN) python -m hri_social_nav.demo $(if $(TRACKS),"$(TRACKS)") --output out/demo

test:
	$(RUN) python -m pytest $(ARGS)

# Needs a sourced ROS 2 with Nav2.
test-nav2:
	$(RUN) scripts/installed python -m pytest test_nav2 $(ARGS)

# The tests that need no ROS, on the oldest and the newest Python and libraries.
test-platforms:
	scripts/test-platforms

lint:
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

bench:
	$(RUN) python -m benchmarks $(ARGS)
