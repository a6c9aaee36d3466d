AC_PREREQ([2.69])
AC_INIT([hlosh], [0.1.0])
AC_CONFIG_SRCDIR([ir/graph/module.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall tar-pax])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_PROG_CC
AC_PROG_RANLIB
AM_PROG_AR
PKG_PROG_PKG_CONFIG

dnl HLOSH_NEED(pkg-config name, Debian package): all that are missing are named at once.
AC_DEFUN([HLOSH_NEED],
  [PKG_CHECK_EXISTS([$1], [], [missing="$missing
  $1 (on Debian: $2)"])])
HLOSH_NEED([glib-2.0 >= 2.72], [libglib2.0-dev])
HLOSH_NEED([readline], [libreadline-dev])
HLOSH_NEED([libgvc], [libgraphviz-dev])
HLOSH_NEED([fontconfig], [libfontconfig-dev])
HLOSH_NEED([sqlite3], [libsqlite3-dev])
HLOSH_NEED([libzstd], [libzstd-dev])
HLOSH_NEED([jansson], [libjansson-dev])
HLOSH_NEED([zlib], [zlib1g-dev])
HLOSH_NEED([libarchive], [libarchive-dev])
HLOSH_NEED([libmicrohttpd >= 0.9.74], [libmicrohttpd-dev])
dnl It has no pkg-config file.
AC_CHECK_LIB([protobuf-nanopb], [pb_decode_varint], [], [missing="$missing
  nanopb (on Debian: libnanopb-dev)"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these libraries are missing:$missing])])
PKG_CHECK_MODULES([DEPS], [glib-2.0 readline sqlite3 libzstd jansson zlib libarchive libmicrohttpd])
PKG_CHECK_MODULES([DRAW], [glib-2.0 libgvc fontconfig jansson])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
