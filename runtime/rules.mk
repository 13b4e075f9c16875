# The shim, which runtime/types/shim.c embeds.

build/Tenpin.Shim.dll: $(sort $(wildcard runtime/shim/*.cs))
	@mkdir -p $(@D)
	@echo "MCS   $@"
	@mcs -target:library -unsafe -optimize -langversion:latest -nowarn:414,626,649 -out:$@ $^

$(call embedders,runtime/types/shim.c): build/Tenpin.Shim.dll
