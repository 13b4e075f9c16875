// The low half of a long waits on the stack during an op that sometimes takes a slow way. Native
// code keeps both in one host register, and the long must keep its high half.
.assembly extern mscorlib {}
.assembly il_narrowing {}

// The rows fill more pages than the TLB holds, so the check of the store keeps missing it.
.method static int64 OfALocal(string[][] rows) {
    .maxstack 5
    .locals init (int64 seed, int32 i)
    ldc.i8 0x10000000001  stloc seed
again:
    ldloc seed  conv.i4
    ldarg rows  ldloc i  ldc.i4 100  rem  ldelem.ref  ldc.i4.0  ldstr "text"  stelem.ref
    conv.i8  ldc.i8 2  mul  ldloc seed  ldc.i8 5  mul  add  stloc seed
    ldloc i  ldc.i4.1  add  dup  stloc i  ldc.i4 1000  blt again
    ldloc seed
    ret
}

// Some of the objects fall at the end of a page.
.method static int64 OfADuplicate() {
    .maxstack 5
    .locals init (int64 seed, int32 i)
    ldc.i8 0x10000000001  stloc seed
again:
    ldloc seed  ldc.i8 3  mul  dup  conv.i4
    ldloc i  box [mscorlib]System.Int32  pop
    conv.i8  ldc.i8 2  mul  add  stloc seed
    ldloc i  ldc.i4.1  add  dup  stloc i  ldc.i4 1000  blt again
    ldloc seed
    ret
}

.method static void Main() {
    .entrypoint
    .maxstack 4
    .locals init (string[][] rows, int32 i)
    ldc.i4 100  newarr string[]  stloc rows
again:
    ldloc rows  ldloc i  ldc.i4 1024  newarr string  stelem.ref
    ldloc i  ldc.i4.1  add  dup  stloc i  ldc.i4 100  blt again
    ldloc rows  call int64 OfALocal(string[][])
    call void [mscorlib]System.Console::WriteLine(int64)
    call int64 OfADuplicate()
    call void [mscorlib]System.Console::WriteLine(int64)
    ret
}
