// Filters run in a first pass, before any finally block; custom exceptions carry their own data.
using System;

class BusException : Exception
{
    public BusException(int chip, Exception cause = null) : base("bus error", cause) { Chip = chip; }
    public int Chip { get; }
    public override string Message => base.Message + " at chip " + Chip;
}

class Tagged<T> : Exception { }

static class ExceptionFilters
{
    static bool Ask(string name, bool answer)
    {
        Console.WriteLine("filter " + name);
        return answer;
    }

    static void Fail(int chip)
    {
        try { throw new BusException(chip); }
        catch (BusException e) when (Ask("innermost", e.Chip == 0)) { Console.WriteLine("handled early"); }
        finally { Console.WriteLine("unwinding " + chip); }
    }

    static bool Recovers()
    {
        try { Fail(7); }
        catch (BusException) { GC.Collect(); return true; }
        return false;
    }

    static void CatchOnly<T>(Exception thrown) where T : Exception
    {
        try { throw thrown; }
        catch (T) { Console.WriteLine("matched"); }
        catch (Exception) { Console.WriteLine("passed by"); }
    }

    static void Main()
    {
        for (int chip = 0; chip < 3; chip++)
        {
            int asked = 0;
            try { Fail(chip); }
            catch (BusException e) when (++asked > 0 && Ask("one", e.Chip == 1)) { Console.WriteLine(e.Message); }
            catch (Exception) when (Ask("any", ++asked == 2)) { Console.WriteLine("asked " + asked); }
        }

        try { Fail(3); }
        catch (BusException e) when (Recovers()) { Console.WriteLine("still " + e.Message); }

        try
        {
            try { Fail(4); }
            catch (BusException e) { throw new BusException(5, e); }
        }
        catch (Exception e) { Console.WriteLine(e.Message + " from " + e.GetBaseException().Message); }

        CatchOnly<Tagged<int>>(new Tagged<int>());
        CatchOnly<Tagged<int>>(new Tagged<string>());
        CatchOnly<ArithmeticException>(new OverflowException());
        Console.WriteLine(new Tagged<int>().Message);
    }
}
