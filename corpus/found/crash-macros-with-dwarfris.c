// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -fdebug-macro -Xclang -target-feature -Xclang +dwarfris -c %s
// NOTE: With no relocations between DWARF's sections, the header of the macros
// NOTE: refers to a line table whose label is in no section yet.
// WHERE: DwarfDebug::emitDebugMacinfoImpl
int a;
