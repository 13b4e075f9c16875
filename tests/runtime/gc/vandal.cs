// Damages one word of its own memory, named by its argument, and then uses what it damaged.
using System;
using System.Threading;

interface IShape { int Sides(); }

class Shape : IShape
{
    public object Next;
    public virtual int Sides() { return 3; }
}

unsafe class Vandal
{
    // An address is good until the next collection.
    public static int* At(object target)
    {
        TypedReference reference = __makeref(target);
        for (int** word = (int**)&reference; ; word++)
            if ((uint)*word >= 0x70000000) return *(int**)*word;
    }

    static void Frame(int words) { (&words)[-words] = 0x1234; }

    static void Main(string[] arguments)
    {
        Console.Write("");
        GC.Collect();
        var shape = new Shape();
        var numbers = new int[4];
        var texts = new[] { "a", "b" };
        string text = new string('x', 5);
        Func<int> call = shape.Sides;
        try
        {
            switch (arguments[0])
            {
            case "type/call": At(shape)[0] = 0x1234; shape.Sides(); break;
            case "type/call elsewhere": At(shape)[0] = (int)At(numbers); shape.Sides(); break;
            case "type/interface": At(shape)[0] = At(text)[0]; ((IShape)shape).Sides(); break;
            case "type/cast": At(shape)[0] += 4; GC.KeepAlive((string)(object)shape); break;
            case "type/collect": At(shape)[0] = -1; GC.Collect(); break;
            case "type/larger": At(shape)[0] = At(call)[0]; GC.Collect(); break;
            case "type/array": At(texts)[0] = At(shape)[0]; texts[0] = text; break;
            case "slot": for (int i = 3; i < 9; i++) ((int*)At(shape)[0])[i] = 0x1234; shape.Sides(); break;
            case "length/index": At(numbers)[1] = int.MaxValue; numbers[1 << 26] = 1; break;
            case "length/collect": At(numbers)[1] = 100; GC.Collect(); break;
            case "length/negative": At(numbers)[1] = -1; GC.Collect(); break;
            case "length/clear": At(numbers)[1] = 1 << 28; Array.Clear(numbers, 1 << 27, 1 << 20); break;
            case "length/clone": At(numbers)[1] = 1 << 26; numbers.Clone(); break;
            case "length/string": At(text)[1] = int.MaxValue; Thread.CurrentThread.Name = text; break;
            case "length/intern": At(text)[1] = -2; string.Intern(text); break;
            case "header/lock": At(shape)[-1] = 0x40001234; lock (shape) { } break;
            case "header/hash": At(shape)[-1] = -1; shape.GetHashCode(); break;
            case "header/owner": At(shape)[-1] = 0x00010063; lock (shape) { } break;
            case "header/unlock": lock (shape) At(shape)[-1] = 0; break;
            case "reference": At(shape)[1] = (int)At(numbers) + 4; GC.Collect(); break;
            case "delegate": for (int i = 1; i < 12; i++) At(call)[i] = 0x05fffff0; call(); break;
            case "return address": Frame(1); break;
            case "frame pointer": Frame(2); break;
            }
            Console.WriteLine("unnoticed");
        }
        catch (Exception e) { Console.WriteLine(e.GetType().Name); }
    }
}
