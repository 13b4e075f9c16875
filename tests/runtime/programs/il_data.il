// Statics that start with data from the file can be written.
.assembly extern mscorlib {}
.assembly il_data {}
.data SEVEN = int32(7)
.data WIDE = int64(0x100000002)

.class Program extends [mscorlib]System.Object {
  .field static int32 n at SEVEN
  .field static int64 whole at WIDE

  .method static void Main() { .entrypoint
    ldsfld int32 Program::n  ldc.i4.1  add  stsfld int32 Program::n
    ldsfld int32 Program::n  call void [mscorlib]System.Console::WriteLine(int32)
    ldsflda int64 Program::whole  ldc.i4.5  stind.i4
    ldsfld int64 Program::whole  call void [mscorlib]System.Console::WriteLine(int64)
    ret
  }
}
