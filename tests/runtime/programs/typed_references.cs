// TypedReference and variable argument lists: mkrefany, refanyval, refanytype and arglist.
using System;

struct Size
{
    public int Width, Height;
    public override string ToString() => Width + "x" + Height;
}

class Window
{
    public string Title = "untitled";
    public Size Size;

    public int Count(__arglist) => Title.Length + new ArgIterator(__arglist).GetRemainingCount();
}

static class TypedReferences
{
    static void Grow(TypedReference reference)
    {
        GC.Collect();
        Type type = __reftype(reference);
        if (type == typeof(int)) __refvalue(reference, int) += 1;
        else if (type == typeof(string)) __refvalue(reference, string) += "+";
        else if (type == typeof(Size)) __refvalue(reference, Size) = new Size { Width = 4, Height = 3 };
        Console.WriteLine(type.Name + " " + TypedReference.ToObject(reference));
    }

    static void Print(string heading, __arglist)
    {
        var arguments = new ArgIterator(__arglist);
        Console.Write(heading + " " + arguments.GetRemainingCount() + ":");
        while (arguments.GetRemainingCount() > 0)
        {
            TypedReference next = arguments.GetNextArg();
            Console.Write(" " + __reftype(next).Name + "=" + TypedReference.ToObject(next));
        }
        Console.WriteLine();
    }

    static void Main()
    {
        int number = 41;
        var window = new Window();
        double[] reals = { 0.5 };
        Grow(__makeref(number));
        Grow(__makeref(window.Title));
        Grow(__makeref(window.Size));
        Grow(__makeref(reals[0]));
        Console.WriteLine(number + " " + window.Title + " " + window.Size);

        TypedReference reference = __makeref(number);
        try { Console.WriteLine(__refvalue(reference, long)); }
        catch (InvalidCastException) { Console.WriteLine("not a long"); }

        Print("none", __arglist());
        Print("mixed", __arglist(1, 1L << 40, 2.5, "text" + number, window.Size));
        Console.WriteLine(window.Count(__arglist(1, 2, 3)));
    }
}
