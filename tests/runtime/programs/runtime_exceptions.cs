// The exceptions that the runtime itself raises, each with its message.
using System;

interface IShape { int Sides(); }

class Box : IShape
{
    public int Width;
    public long Far;
    public int Sides() => 4;
    public virtual int Depth() => 1;
}

static class RuntimeExceptions
{
    static Box box = null;
    static int[] none = null, three = new int[3];
    static int zero = 0, minusOne = -1, smallest = int.MinValue;
    static long longZero = 0, longSmallest = long.MinValue;
    static object text = "text", nothing = null;

    static void Try(string name, Func<object> action)
    {
        try { Console.WriteLine(name + " gave " + action()); }
        catch (Exception e) { Console.WriteLine(name + ": " + e.GetType() + ": " + e.Message); }
    }

    static void Main()
    {
        Try("load field", () => box.Width);
        Try("store field", () => box.Far = 1);
        Try("call", () => box.Sides());
        Try("virtual call", () => box.Depth());
        Try("interface call", () => ((IShape)box).Sides());
        Try("length", () => none.Length);
        Try("element", () => none[0]);
        Try("unbox null", () => (int)nothing);
        Try("throw null", () => { throw null; });
        Try("null delegate", () => ((Func<int>)nothing)());
        Try("index past end", () => three[3]);
        Try("negative index", () => three[minusOne] = 1);
        Try("element address", () => three[smallest]++);
        Try("string index", () => ((string)text)[4]);
        Try("matrix index", () => (new int[2, 2])[zero, 2]);
        Try("negative length", () => new int[minusOne]);
        Try("divide", () => 1 / zero);
        Try("remainder", () => 1u % (uint)zero);
        Try("long divide", () => 1 / longZero);
        Try("quotient too large", () => smallest / minusOne);
        Try("long quotient too large", () => longSmallest / minusOne);
        Try("checked", () => checked(smallest - 1));
        Try("checked conversion", () => checked((uint)minusOne));
        Try("class cast", () => (Box)text);
        Try("interface cast", () => (IShape)text);
        Try("unbox", () => (int)text);
        Try("array cast", () => (long[])(object)three);
        Try("array store", () => ((object[])new string[1])[0] = three);
        Try("no exception", () => (Box)nothing == null);
    }
}
