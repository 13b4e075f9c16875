build/results/tests/explain/page_test.sh.result: $(PAGE_TOOLS)
