// Calls that C# never emits: jmp, calli, tail calls, and non-virtual calls of virtual methods.
.assembly extern mscorlib {}
.assembly il_calls {}

.class Base extends [mscorlib]System.Object {
  .method public specialname rtspecialname instance void .ctor() {
    ldarg.0 call instance void [mscorlib]System.Object::.ctor() ret
  }
  .method public virtual instance int32 Scale(int32 n) { ldarg.1 ldc.i4.2 mul ret }
}

.class Derived extends Base {
  .method public specialname rtspecialname instance void .ctor() {
    ldarg.0 call instance void Base::.ctor() ret
  }
  .method public virtual instance int32 Triple(int32 n) {
    .override Base::Scale
    ldarg.1 ldc.i4.3 mul ret
  }
}

.class Program extends [mscorlib]System.Object {
  .method static int64 Combine(int32 a, int64 b) { ldarg.0 conv.i8 ldarg.1 sub ret }

  // The target of a jmp sees the arguments as they are now.
  .method static int64 Jump(int32 a, int64 b) {
    ldarg.0 ldc.i4.s 100 add starg.s a
    jmp int64 Program::Combine(int32, int64)
  }

  .method static float64 Half(float64 x) { ldarg.0 ldc.r8 0.5 mul ret }

  // 70,000 ordinary frames would not fit a 1MB stack.
  .method static int64 Sum(int32 n, int64 total) {
    ldarg.0 brtrue.s more
    ldarg.1 ret
  more:
    ldarg.0 ldc.i4.1 sub
    ldarg.1 ldarg.0 conv.i8 add
    tail. call int64 Program::Sum(int32, int64)
    ret
  }

  .method static int64 TailWithMoreArguments() {
    ldc.i4.7 ldc.i8 10 tail. call int64 Program::Combine(int32, int64) ret
  }

  .method static int32 TailVirtual(class Base target) {
    ldarg.0 ldc.i4.5 tail. callvirt instance int32 Base::Scale(int32) ret
  }

  .method static float64 TailIndirect(float64 x) {
    ldarg.0 ldftn float64 Program::Half(float64) tail. calli float64(float64) ret
  }

  .method static void Main() {
    .entrypoint
    .maxstack 8
    .locals init (class Base target, native int pointer)
    newobj instance void Derived::.ctor() stloc target

    ldc.i4.1 ldc.i8 0x100000000 call int64 Program::Jump(int32, int64)
    call void [mscorlib]System.Console::WriteLine(int64)

    ldftn int64 Program::Combine(int32, int64) stloc pointer
    ldc.i4.s 50 ldc.i8 8 ldloc pointer calli int64(int32, int64)
    call void [mscorlib]System.Console::WriteLine(int64)
    ldloc target ldc.i4.s 10 ldloc target ldvirtftn instance int32 Base::Scale(int32)
    calli instance int32(int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    ldloc target ldc.i4.s 10 ldftn instance int32 Base::Scale(int32)
    calli instance int32(int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    ldloc target ldc.i4.s 11 call instance int32 Base::Scale(int32)
    call void [mscorlib]System.Console::WriteLine(int32)

    // Unlike callvirt, call does not check its receiver.
    ldnull ldc.i4.s 12 call instance int32 Base::Scale(int32)
    call void [mscorlib]System.Console::WriteLine(int32)

    ldc.i4 70000 ldc.i8 0 call int64 Program::Sum(int32, int64)
    call void [mscorlib]System.Console::WriteLine(int64)
    call int64 Program::TailWithMoreArguments()
    call void [mscorlib]System.Console::WriteLine(int64)
    ldloc target call int32 Program::TailVirtual(class Base)
    call void [mscorlib]System.Console::WriteLine(int32)
    ldc.r8 9.0 call float64 Program::TailIndirect(float64)
    call void [mscorlib]System.Console::WriteLine(float64)
    ret
  }
}
