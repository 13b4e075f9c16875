// Reading, writing, calling and constructing through reflection.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Serialization;
using static Show;

enum Level : short { Low = -1, High = 300 }

struct Point {
    public int X;
    public string Label;
    public Point(int x) { X = x; Label = "made"; }
    public int Twice => 2 * X;
    public void Move(int by) => X += by;
    public override string ToString() => X + Label;
}

unsafe class Holder {
    public Point Where;
    public int? Maybe;
    public Level Level;
    public readonly long Fixed = 1;
    public int* Raw;
    public object Anything;
    public static Point Origin = new Point(5);
    [ThreadStatic] public static string Mine;
    public event Action<int> Changed;
    public void Raise(int value) => Changed?.Invoke(value);
    public virtual string Speak() => "holder";
    public int this[int i] { get => 10 * i; set => Level = (Level)(i + value); }
    public static double Mix(byte a, long b, float c, Point d, int? e, Level f) =>
        a + b + c + d.X + (e ?? 100) + (int)f;
    public static Point Swap(ref Point p, out string s, ref int? n) {
        s = p.Label;
        n = n == null ? 1 : (int?)null;
        p = new Point(9);
        return new Point(8);
    }
    public static int* Next(int* p) => p + 1;
    public static T[] Pair<T>(T value) => new[] {value, value};
    public static Span<int> View() => new Span<int>(new int[3]);
    public static void Fail() => throw new KeyNotFoundException();
    public static string Greet(string name, string end = "!") => "hello " + name + end;
}

class Derived : Holder { public override string Speak() => "derived"; }
class Lazy { public static int Seen; static Lazy() { Console.WriteLine("Lazy starts"); Seen = 4; } }
class Eager { static Eager() { Console.WriteLine("Eager starts"); } public int Value = 1; }
class Broken { public static int Seen; static Broken() { throw new FormatException(); } }
abstract class Shape { public Shape() {} }
class Closed { Closed() {} public Closed(int a, params string[] b) { Console.WriteLine(a + Text(b)); } }
delegate int OnPoint(ref Point point);

static unsafe class Program {
    static readonly Type Type = typeof(Holder);

    static object Set(object target, string name, object value) {
        FieldInfo field = (target?.GetType() ?? Type).GetField(name);
        field.SetValue(target, value);
        return field.GetValue(target);
    }

    static object Call(string name, params object[] arguments) =>
        All(Type.GetMethod(name).Invoke(null, arguments), arguments);

    static T Bind<T>(MethodInfo method) => (T)(object)Delegate.CreateDelegate(typeof(T), method);

    static T Bind<T>(object target, MethodInfo method) =>
        (T)(object)Delegate.CreateDelegate(typeof(T), target, method);

    static object Direct(Holder holder) {
        FieldInfo where = Type.GetField("Where"), x = typeof(Point).GetField("X");
        TypedReference reference = TypedReference.MakeTypedReference(holder, new[] {where, x});
        __refvalue(reference, int) = 41;
        Point point = holder.Where;
        x.SetValueDirect(__makeref(point), 42);
        return All(holder.Where, point, x.GetValueDirect(__makeref(point)));
    }

    static void Main() {
        var holder = new Derived();
        It(() => All(Set(holder, "Where", new Point(3)), Set(holder, "Maybe", 4), Set(holder, "Maybe", null)));
        It(() => All(Set(holder, "Level", (short)300), Set(holder, "Fixed", 7), Set(holder, "Where", null)));
        It(() => All(Set(null, "Origin", new Point(6)), Set(null, "Mine", "own"), Set(new Point(), "X", 'a')));
        It(() => Set(holder, "Fixed", "text"));
        It(() => Type.GetField("Fixed").GetValue("text"));
        It(() => Type.GetField("Fixed").GetValue(null));
        It(() => (int)Pointer.Unbox(Set(holder, "Raw", (IntPtr)64)));
        It(() => typeof(Lazy).GetField("Seen").GetValue(null));
        It(() => typeof(Broken).GetField("Seen").GetValue(null));
        It(() => typeof(decimal).GetField("MinusOne").GetValue(null));
        It(() => Direct(holder));

        It(() => Call("Mix", (byte)1, 2, 3, new Point(4), null, Level.Low));
        It(() => Call("Mix", null, null, null, null, 5, null));
        It(() => Call("Mix", 1, 2, 3, new Point(4), 5, Level.Low));
        It(() => Call("Mix"));
        It(() => Call("Swap", new Point(1), null, null));
        It(() => Call("Swap", null, "x", 5));
        It(() => Call("Fail"));
        It(() => Call("View"));
        It(() => Activator.CreateInstance(typeof(Span<int>), new int[3]));
        It(() => Call("Greet", "you", Type.Missing));
        It(() => Call("Pair", 1));
        It(() => (int)Pointer.Unbox(Type.GetMethod("Next").Invoke(null, All((IntPtr)8))));
        It(() => Type.GetMethod("Pair").MakeGenericMethod(typeof(Point)).Invoke(null, All(new Point(2))));
        It(() => Type.GetMethod("Speak").Invoke(holder, null));
        It(() => Type.GetMethod("Speak").Invoke("text", null));
        It(() => typeof(IComparable).GetMethod("CompareTo").Invoke(3, All(4)));
        It(() => typeof(int?).GetProperty("Value").GetValue(12));
        It(() => typeof(int[,]).GetMethod("Get").Invoke(new[,] {{1, 2}, {3, 4}}, All(1, 0)));
        It(() => typeof(string).GetProperty("Length").GetValue("four"));
        It(() => typeof(Math).GetMethod("Sqrt").Invoke(null, All(16)));
        object boxed = new Point(1);
        It(() => All(typeof(Point).GetMethod("Move").Invoke(boxed, All(5)), boxed));
        It(() => All(typeof(Point).GetProperty("Twice").GetValue(boxed), Type.GetProperty("Item").GetValue(holder, All(3))));
        It(() => Type.InvokeMember("Greet", BindingFlags.InvokeMethod, null, null, All("a", "b")));
        Action<int> handler = value => Console.WriteLine("changed " + value);
        Type.GetEvent("Changed").AddEventHandler(holder, handler);
        holder.Raise(1);
        Type.GetEvent("Changed").RemoveEventHandler(holder, handler);
        holder.Raise(2);

        foreach (var type in new[] {typeof(Point), typeof(int?), typeof(Level), typeof(Shape), typeof(Closed),
                                    typeof(string), typeof(List<>), typeof(int[]), typeof(void), typeof(IComparable)})
            It(() => Activator.CreateInstance(type));
        It(() => All(Activator.CreateInstance(typeof(Closed), true), Activator.CreateInstance<Point>()));
        It(() => Activator.CreateInstance(typeof(Closed), 1, "a", "b"));
        It(() => All(Activator.CreateInstance(typeof(Point), 4), Activator.CreateInstance(typeof(int?), 4)));
        It(() => Activator.CreateInstance(typeof(string), 'x', 3));
        It(() => All(Activator.CreateInstance(typeof(int[]), 2), Activator.CreateInstance(typeof(long[,]), 2, 3)));
        It(() => ((Array)Activator.CreateInstance(typeof(long[,]), 5, 2, 7, 1)).GetUpperBound(1));
        It(() => typeof(Shape).GetConstructor(Type.EmptyTypes).Invoke(null));
        It(() => ((Eager)FormatterServices.GetUninitializedObject(typeof(Eager))).Value);
        It(() => FormatterServices.GetUninitializedObject(typeof(Point)));
        It(() => RuntimeHelpers.GetObjectValue(boxed) == boxed);

        MethodInfo speak = Type.GetMethod("Speak"), greet = Type.GetMethod("Greet");
        It(() => All(Bind<Func<string>>(holder, speak)(), Bind<Func<Holder, string>>(speak)(holder)));
        It(() => Bind<Func<string>>(holder, speak).Method.DeclaringType);
        It(() => Bind<Func<object>>(holder, speak).Equals(new Func<object>(holder.Speak)));
        It(() => All(Bind<Func<string, string>>("you", greet)("?"), Bind<Func<string, string>>(null, greet)("?")));
        It(() => Bind<Func<string, string>>("you", greet).DynamicInvoke("."));
        It(() => Bind<Func<Holder, string>>(speak).DynamicInvoke(holder));
        It(() => Bind<Func<IComparable, object, int>>(typeof(IComparable).GetMethod("CompareTo"))(2, 1));
        It(() => Bind<Func<int>>(boxed, typeof(Point).GetMethod("get_Twice"))());
        It(() => { var p = new Point(8); return Bind<OnPoint>(typeof(Point).GetMethod("get_Twice"))(ref p); });
        It(() => Bind<Func<int, int>>(greet));
        It(() => ((Func<string>)Delegate.CreateDelegate(typeof(Func<string>), holder, "Speak"))());
        It(() => (handler + handler).DynamicInvoke(7));
        It(() => new Action(Holder.Fail).DynamicInvoke());
        It(() => typeof(Action<int>).GetMethod("Invoke").Invoke(handler, All(8)));
        It(() => ((Delegate)Activator.CreateInstance(typeof(Func<string, string, string>), null,
                                                    greet.MethodHandle.GetFunctionPointer())).DynamicInvoke("a", "b"));
    }
}
