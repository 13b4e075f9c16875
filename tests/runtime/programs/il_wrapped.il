// An assembly that asks for it sees a thrown string inside a RuntimeWrappedException.
.assembly extern mscorlib {}
.assembly il_wrapped {
  .custom instance void [mscorlib]System.Runtime.CompilerServices.RuntimeCompatibilityAttribute::.ctor() =
    (01 00 01 00 54 02 16 57 72 61 70 4E 6F 6E 45 78 63 65 70 74 69 6F 6E 54 68 72 6F 77 73 01)
}

.class Program extends [mscorlib]System.Object {
  .method static void Say(object) { ldarg.0  call void [mscorlib]System.Console::WriteLine(object)  ret }
  .method static void SayType(object) {
    ldarg.0  callvirt instance class [mscorlib]System.Type [mscorlib]System.Object::GetType()
    call void Program::Say(object)  ret
  }

  .method static void Throws() {
    .try {
      .try { ldstr "text"  throw }
      catch [mscorlib]System.String { pop  ldstr "as a string"  call void Program::Say(object)  leave end }
    } catch [mscorlib]System.Exception { call void Program::SayType(object)  rethrow }
  end:
    ret
  }

  .method static void Main() { .entrypoint
    .try { call void Program::Throws()  leave next }
    catch [mscorlib]System.Runtime.CompilerServices.RuntimeWrappedException {
      callvirt instance object [mscorlib]System.Runtime.CompilerServices.RuntimeWrappedException::get_WrappedException()
      call void Program::Say(object)  leave next
    }
  next:
    .try { ldc.i4.3  box int32  throw }
    filter { call void Program::SayType(object)  ldc.i4.1  endfilter }
    { call void Program::SayType(object)  leave end }
  end:
    ret
  }
}
