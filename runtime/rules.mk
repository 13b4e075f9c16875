# The shim, which runtime/library/mono/shim.c embeds.

build/Tenpin.Shim.dll: $(sort $(wildcard runtime/library/mono/shim/*.cs))
	@mkdir -p $(@D)
	@echo "MCS   $@"
	@mcs -target:library -unsafe -optimize -langversion:latest -nowarn:414,626,649 -out:$@ $^

$(call embedders,runtime/library/mono/shim.c): build/Tenpin.Shim.dll
