build/results/tests/install/install_test.sh.result: $(SHARED_LIBRARY)
