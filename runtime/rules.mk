# The shim, which runtime/shim/shim.c embeds.

build/Tenpin.Shim.dll: $(sort $(wildcard runtime/shim/*.cs))
	@mkdir -p $(@D)
	@echo "MCS   $@"
	@mcs -target:library -unsafe -optimize -langversion:latest -nowarn:414,626,649 -out:$@ $^

build/objects/runtime/shim/shim.o build/sanitize/objects/runtime/shim/shim.o: build/Tenpin.Shim.dll
