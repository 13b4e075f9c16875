# Installation, and the Debian package.

.PHONY: install uninstall deb
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

install uninstall: export DESTDIR := $(DESTDIR)
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export LIBDIR := $(LIBDIR)

install: all
	@make/install.sh install $(VERSION)

uninstall:
	@make/install.sh uninstall $(VERSION)

deb: all
	@make/deb.sh $(VERSION)
