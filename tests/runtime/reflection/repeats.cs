// Asks the same things as many times as its argument says.
using System;
using System.Collections.Generic;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.InteropServices;

class MarkAttribute : Attribute {
    public MarkAttribute(Type type) {}
    public string[] Words { get; set; }
}

[Mark(typeof(List<int>), Words = new[] {"a"})]
class Subject<T> : List<T> where T : IComparable<T> {
    public volatile int Field;
    public List<T> Property { get; set; }
    public event Action Event;
    public List<U> Method<U>(List<T> a, int b = 1) where U : IEquatable<U> { var list = new List<U>(); list.Clear(); return list; }
    public class Nested {}
}

static class Program {
    delegate void Bump(ref int value);

    static void Ask() {
        Type type = Type.GetType("Subject`1").MakeGenericType(typeof(int));
        object subject = Activator.CreateInstance(type);
        type.GetMembers(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly);
        type.GetInterfaces();
        type.GetInterfaceMap(typeof(IEnumerable<int>));
        type.GetCustomAttributes(false);
        type.GetCustomAttributesData()[0].ToString();
        type.GetField("Field").GetRequiredCustomModifiers();
        type.GetField("Field").SetValue(subject, 1);
        type.GetProperty("Property").GetValue(subject);
        type.GetGenericTypeDefinition().GetGenericArguments()[0].GetGenericParameterConstraints();
        MethodInfo method = type.GetMethod("Method").MakeGenericMethod(typeof(long));
        method.Invoke(subject, new object[] {null, 2});
        method.GetParameters()[1].GetOptionalCustomModifiers();
        method.GetMethodBody();
        method.CreateDelegate(typeof(Func<List<int>, int, object>), subject);
        type.Module.ResolveType(0x1B000001, new[] {typeof(int)}, new[] {typeof(int)});
        Type.GetType(type.AssemblyQualifiedName).Assembly.GetReferencedAssemblies();
        new AssemblyName(type.Assembly.GetName().FullName);
        Type.GetType("Nothing, Nowhere");
        Expression.GetDelegateType(typeof(int).MakeByRefType(), typeof(void));
        Expression<Func<int, string>> tree = n => "number " + n;
        tree.Compile()(1);
        ConstructorInfo repeat = typeof(string).GetConstructor(new[] {typeof(char), typeof(int)});
        for (int i = 0; i < 8; i++) {
            repeat.Invoke(new object[] {'x', i});
            try { Marshal.SizeOf(typeof(List<int>[])); } catch (ArgumentException) {}
        }
    }

    static IntPtr NextUnmanaged() {
        IntPtr block = Marshal.AllocHGlobal(100000);
        Marshal.FreeHGlobal(block);
        return block;
    }

    static void Main(string[] arguments) {
        Ask();
        long before = GC.GetTotalMemory(true);
        IntPtr unmanaged = NextUnmanaged();
        for (int i = int.Parse(arguments[0]); i > 0; i--)
            Ask();
        long grown = GC.GetTotalMemory(true) - before;
        Console.WriteLine("heap {0}, unmanaged {1}", grown > 1000 ? "grew by " + grown : "steady",
                          NextUnmanaged() == unmanaged ? "steady" : "grew");
    }
}
