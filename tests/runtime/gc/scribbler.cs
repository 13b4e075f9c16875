// Does a little of everything, while it overwrites seeded random words of its heap, its stack and
// its type objects. Anything may happen to the program, and nothing to the emulator.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

struct Entry { public string Name; public long Score; }

class Mortal
{
    public static object Kept;
    public object Held;
    ~Mortal() { Kept = Held; }
}

unsafe class Scribbler
{
    static uint state;
    static int area, rate;
    static readonly object[] kept = new object[64];
    static readonly Dictionary<string, Entry> entries = new Dictionary<string, Entry>();
    static readonly ConditionalWeakTable<object, object> notes = new ConditionalWeakTable<object, object>();
    static readonly AutoResetEvent signal = new AutoResetEvent(false);
    [ThreadStatic] static object own;

    static int Next(int bound)
    {
        state ^= state << 13; state ^= state >> 17; state ^= state << 5;
        return (int)(state % (uint)bound);
    }

    static object Any() { return kept[Next(kept.Length)] ?? kept; }

    static int* At(object target)
    {
        TypedReference reference = __makeref(target);
        for (int** word = (int**)&reference; ; word++)
            if ((uint)*word >= 0x70000000) return *(int**)*word;
    }

    static int* Somewhere(int kind)
    {
        switch (kind)
        {
        case 0: return At(Any()) + Next(6) - 1;
        case 1: { int* end = At(new object()); return (int*)0x10000000 + Next((int)(end - (int*)0x10000000)); }
        case 2: return &kind + 4 + Next(60);
        case 3: return (int*)At(Any())[0] + Next(12);
        default: return (int*)0x06000000 + Next((At(signal)[0] - 0x06000000) / 4);
        }
    }

    // Values that are nearly right get furthest.
    static void Scribble()
    {
        if (Next(rate) != 0) return;
        int* word = Somewhere(area < 5 ? area : Next(5));
        switch (Next(8))
        {
        case 0: *word = (int)state; break;
        case 1: *word = Next(5) - 2; break;
        case 2: *word ^= 1 << Next(32); break;
        case 3: *word += 4 * Next(9) - 16; break;
        case 4: *word = At(Any())[0]; break;
        case 5: *word = (int)At(Any()); break;
        case 6: *word = int.MaxValue >> Next(12); break;
        default: *word = *Somewhere(Next(5)); break;
        }
    }

    static object Make()
    {
        switch (Next(15))
        {
        case 0: return new int[Next(40)];
        case 1: return new[] { Any(), Any() };
        case 2: return "text " + Next(1000);
        case 3: return new Entry { Name = Any() as string };
        case 4: return new Mortal { Held = Any() };
        case 5: return new WeakReference(Any());
        case 6: return (Func<string>)Any().ToString + Any().ToString;
        case 7: return new double[2, 3];
        case 8: return Any().GetType();
        case 9: return new List<object> { Any(), DayOfWeek.Friday };
        case 10: return new Entry[Next(20) == 0 ? 8000 : 3];
        case 11: return Any().GetType().GetMethod("GetHashCode", Type.EmptyTypes);
        case 12: return (ConsoleColor)Next(16);
        case 13: return new Thread(() => { own = Any(); signal.Set(); }) { IsBackground = true };
        default: return new StringBuilder().Append(Next(100) / 7.0);
        }
    }

    static void Use(object item, int depth)
    {
        Scribble();
        if (depth > 0)
        {
            try { Use(item, depth - 1); }
            finally { own = item; }
            return;
        }
        lock (item) Monitor.Wait(item, 0);
        entries[item.ToString()] = new Entry { Score = item.GetHashCode() + (item.Equals(Any()) ? 1 : 0) };
        notes.GetValue(item, key => Any());
        var array = item as Array;
        if (array != null)
        {
            var copy = (Array)array.Clone();
            Array.Copy(array, copy, array.Length);
            if (array.Rank == 1 && array.Length > 0) copy.SetValue(array.GetValue(array.Length - 1), 0);
            Array.Clear(copy, 0, copy.Length);
            GCHandle.Alloc(array, GCHandleType.Pinned).Free();
        }
        if (item is string) GC.KeepAlive(string.Intern((string)item).Substring(0, 0));
        if (item is Func<string>) ((Func<string>)item)();
        if (item is WeakReference) own = ((WeakReference)item).Target;
        if (item is Type) own = ((Type)item).IsValueType ? Activator.CreateInstance((Type)item) : ((Type)item).FullName;
        if (item is System.Reflection.MethodInfo) ((System.Reflection.MethodInfo)item).Invoke(Any(), null);
        if (item is Thread && !((Thread)item).IsAlive) { ((Thread)item).Start(); signal.WaitOne(1); }
        if (Next(25) == 0) GC.Collect(Next(3));
    }

    static void Work(int steps)
    {
        for (int step = 0; step < steps; step++)
        {
            try
            {
                kept[Next(kept.Length)] = Make();
                Use(Any(), Next(3));
            }
            catch (Exception e) { own = Next(4) == 0 ? e.ToString() : e.Message; }
        }
    }

    static void Main(string[] arguments)
    {
        int seed = int.Parse(arguments[0]);
        state = (uint)seed * 2654435761u | 1;
        rate = int.MaxValue;
        Work(100);
        area = seed % 6;
        rate = 1 << seed / 6 % 6;
        Console.WriteLine("scribbling");
        Work(600);
    }
}
