# Each program is compiled once, for all the tests of this folder.

REFLECTION := build/tests/runtime/reflection
REFLECTION_PROGRAMS := $(patsubst %.cs,build/%.exe,\
                         $(filter-out %/Show.cs %/Plugin.cs,$(wildcard tests/runtime/reflection/*.cs)))
NEWTONSOFT_JSON := /usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll

# The sanitizers hold on to freed memory.
UNSANITIZED_TESTS += tests/runtime/reflection/memory_test.c

$(foreach variant,build build/sanitize,$(foreach test,reflection memory,\
    $(variant)/results/tests/runtime/reflection/$(test)_test.c.result)): $(REFLECTION_PROGRAMS)

$(REFLECTION_PROGRAMS): $(REFLECTION)/%.exe: tests/runtime/reflection/%.cs tests/runtime/reflection/Show.cs
	@mkdir -p $(@D)
	@echo "MCS   $@"
	@mcs -codepage:utf8 -unsafe -warn:0 -r:System.Numerics,System.Xml.Linq -out:$@ $(filter %.cs,$^) \
	    $(addprefix -resource:,$(filter %.txt %/plugin.dll,$^)) $(addprefix -r:,$(filter %.Json.dll,$^))

$(REFLECTION)/assemblies.exe: tests/runtime/reflection/lane.txt $(REFLECTION)/plugins/plugin.dll
$(REFLECTION)/json.exe: $(REFLECTION)/Newtonsoft.Json.dll

$(REFLECTION)/plugins/plugin.dll: tests/runtime/reflection/Plugin.cs
	@mkdir -p $(@D)
	@echo "MCS   $@"
	@mcs -target:library -out:$@ $<

# A program finds its libraries beside it.
$(REFLECTION)/Newtonsoft.Json.dll: $(NEWTONSOFT_JSON)
	@mkdir -p $(@D)
	@cp $< $@
