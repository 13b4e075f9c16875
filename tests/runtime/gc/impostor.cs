// Calls one of the library's native methods with seeded arguments, many of them of the wrong type,
// as a damaged reference would make them. Arguments: the class, the method, and the seed.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using System.Threading;

[Obsolete("an attribute to find")]
class Sample<T> where T : struct
{
    public const int Constant = 3;
    public static T Shared;
    public int Field;
    public T Property { get; set; }
    public event Action Event;
    public static int Static(ref int a, string b = "x") { return a; }
    public virtual U Generic<U>(U value) { try { return value; } finally { Field++; } }
}

unsafe class Impostor
{
    static uint state;
    static object[] objects;
    static int[] numbers;
    static readonly int* scratch = (int*)Marshal.AllocHGlobal(4096);

    static int Next(int bound)
    {
        state ^= state << 13; state ^= state >> 17; state ^= state << 5;
        return (int)(state % (uint)bound);
    }

    static void Stock()
    {
        Type closed = typeof(Sample<int>), open = typeof(Sample<>);
        MethodInfo generic = closed.GetMethod("Generic"), plain = closed.GetMethod("Static");
        Type[] types = {
            closed, open, open.GetGenericArguments()[0], generic.GetGenericArguments()[0], typeof(int), typeof(void),
            typeof(int*), typeof(int).MakeByRefType(), typeof(int[]), typeof(string[,]), typeof(string), typeof(int?),
            typeof(DayOfWeek), typeof(IDisposable), typeof(Action), typeof(Array), typeof(Enum), typeof(decimal),
            typeof(TypedReference), open.MakeArrayType(), typeof(Nullable<>), typeof(Delegate),
        };
        MethodBase[] methods = {
            generic, plain, open.GetMethod("Static"), generic.MakeGenericMethod(typeof(long)), closed.GetConstructors()[0],
            typeof(int[,]).GetMethod("Get"), typeof(IDisposable).GetMethod("Dispose"), typeof(Action).GetMethod("Invoke"),
        };
        FieldInfo[] fields = { closed.GetField("Constant"), closed.GetField("Shared"), closed.GetField("Field"), open.GetField("Shared") };
        var all = new List<object> {
            new object(), 7, 2.5, DayOfWeek.Friday, 1m, "", "System.String", new Sample<int>(), new byte[16], new int[0],
            new[] { 1, 2 }, new char[4], new long[2, 2], new object[] { 1, "x" }, new[] { typeof(int) }, new Type[1], new string[2],
            new Exception(), new Action(() => { }), new ThreadStart(() => { }), new Thread(() => { }), AppDomain.CurrentDomain,
            closed.Assembly, typeof(int).Assembly, closed.Module, closed.GetProperty("Property"), closed.GetEvent("Event"),
            plain.GetParameters()[1], closed.Assembly.GetName(), new DynamicMethod("", null, null),
        };
        var handles = new List<int> { 0, 0, 1, 1, 2, 3, 8, 60, -1, -2, int.MinValue, int.MaxValue, 1 << 28, 0x10000004, 0x400000, (int)scratch, (int)scratch };
        foreach (Type type in types) { all.Add(type); handles.Add((int)type.TypeHandle.Value); }
        foreach (MethodBase method in methods) { all.Add(method); handles.Add((int)method.MethodHandle.Value); handles.Add(method.MetadataToken); }
        foreach (FieldInfo field in fields) { all.Add(field); handles.Add((int)field.FieldHandle.Value); }
        objects = all.ToArray();
        numbers = handles.ToArray();
    }

    public static int Number() { return numbers[Next(2) == 0 ? Next(8) : Next(numbers.Length)]; }

    public static object Reference(Type wanted)
    {
        object item = null;
        for (int tries = Next(5) == 0 ? Next(4) : 200; tries > 0 && !wanted.IsInstanceOfType(item); tries--)
            item = objects[Next(objects.Length)];
        return item;
    }

    public static int* Words()
    {
        int* words = scratch + 16 * Next(32);
        for (int i = 0; i < 16; i++) words[i] = Number();
        return words;
    }

    static void Push(ILGenerator il, Type type)
    {
        if (type.IsByRef || type.IsPointer || type.IsValueType)
        {
            il.Emit(OpCodes.Call, typeof(Impostor).GetMethod("Words"));
            if (type.IsValueType) il.Emit(OpCodes.Ldobj, type);
            return;
        }
        il.Emit(OpCodes.Ldtoken, type);
        il.Emit(OpCodes.Call, typeof(Type).GetMethod("GetTypeFromHandle"));
        il.Emit(OpCodes.Call, typeof(Impostor).GetMethod("Reference"));
    }

    static Action Caller(MethodInfo method)
    {
        if (method.IsGenericMethodDefinition)
            method = method.MakeGenericMethod(Array.ConvertAll(method.GetGenericArguments(), parameter =>
                (parameter.GenericParameterAttributes & GenericParameterAttributes.ReferenceTypeConstraint) != 0
                    ? typeof(string) : typeof(long)));
        var caller = new DynamicMethod("Caller", null, null, typeof(Impostor), true);
        ILGenerator il = caller.GetILGenerator();
        Type owner = method.DeclaringType;
        if (!method.IsStatic) Push(il, owner.IsValueType ? owner.MakeByRefType() : owner);
        foreach (ParameterInfo parameter in method.GetParameters()) Push(il, parameter.ParameterType);
        il.Emit(OpCodes.Call, method);
        if (method.ReturnType != typeof(void)) il.Emit(OpCodes.Pop);
        il.Emit(OpCodes.Ret);
        return (Action)caller.CreateDelegate(typeof(Action));
    }

    static void Main(string[] arguments)
    {
        state = (uint)(int.Parse(arguments[2]) + 1) * 2654435761u | 1;
        Stock();
        string name = arguments[0].Replace('/', '+');
        Type type = Type.GetType(name) ?? typeof(Uri).Assembly.GetType(name);
        var callers = new List<Action>();
        if (type != null && !type.IsGenericTypeDefinition)
            foreach (MethodInfo method in type.GetMember(arguments[1], MemberTypes.Method, (BindingFlags)62))
                callers.Add(Caller(method));
        Console.WriteLine("scribbling");
        for (int round = 0; round < 60 && callers.Count > 0; round++)
        {
            try { callers[Next(callers.Count)](); }
            catch (Exception) { }
        }
        GC.Collect();
    }
}
